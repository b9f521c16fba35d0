#include "platform/desktop_dialog.hpp"

#include <gio/gio.h>

#include <algorithm>
#include <utility>

#include "platform/input_names.hpp"
#include "support/channel.hpp"
#include "support/owned.hpp"

namespace sandreel {
namespace {

using DialogKind = DesktopDialog::Kind;
using BusValue = Owned<GVariant, g_variant_unref>;

constexpr const char* kPortal = "org.freedesktop.portal.Desktop";
constexpr int kPortalMilliseconds = 5000;  // in which it must start and take the request

/// GLib's own search would start a bus where there is none.
std::string session_bus() {
  if (const char* address = g_getenv("DBUS_SESSION_BUS_ADDRESS")) return address;
  const char* folder = g_getenv("XDG_RUNTIME_DIR");
  std::error_code ignored;
  if (folder == nullptr || !std::filesystem::is_socket(std::filesystem::path(folder) / "bus", ignored))
    return "";
  const Owned<char, g_free> escaped(g_dbus_address_escape_value(folder));
  return std::string("unix:path=") + escaped.get() + "/bus";
}

GVariant* portal_arguments(const DesktopDialog::Request& request) {
  const Owned<GVariantDict, g_variant_dict_unref> options(g_variant_dict_new(nullptr));
  const auto set = [&](const char* key, GVariant* value) {
    g_variant_dict_insert_value(options.get(), key, value);
  };
  set("modal", g_variant_new_boolean(FALSE));
  if (request.kind == DialogKind::kOpen) set("multiple", g_variant_new_boolean(TRUE));
  if (request.kind == DialogKind::kOpenFolder) set("directory", g_variant_new_boolean(TRUE));
  if (request.kind == DialogKind::kSave)
    set("current_name", g_variant_new_take_string(g_utf8_make_valid(request.name.c_str(), -1)));
  if (!request.folder.empty()) set("current_folder", g_variant_new_bytestring(request.folder.c_str()));
  return g_variant_new("(ss@a{sv})", request.parent.c_str(), request.title.c_str(),
                       g_variant_dict_end(options.get()));
}

/// What the portal is waited for.
struct PortalResponse {
  std::string handle;
  BusValue value{};
};

void take_response(GDBusConnection* /*bus*/, const char* /*sender*/, const char* handle,
                   const char* /*interface*/, const char* /*signal*/, GVariant* value, void* waited_for) {
  auto& response = *static_cast<PortalResponse*>(waited_for);
  if (response.handle == handle && g_variant_is_of_type(value, G_VARIANT_TYPE("(ua{sv})")) != 0)
    response.value.reset(g_variant_ref(value));
}

std::vector<std::filesystem::path> paths_chosen(GVariant* response) {
  const BusValue status(g_variant_get_child_value(response, 0));
  const BusValue results(g_variant_get_child_value(response, 1));
  const BusValue addresses(g_variant_lookup_value(results.get(), "uris", G_VARIANT_TYPE_STRING_ARRAY));
  std::vector<std::filesystem::path> paths;
  if (g_variant_get_uint32(status.get()) != 0 || !addresses) return paths;
  for (gsize k = 0; k < g_variant_n_children(addresses.get()); ++k) {
    const BusValue address(g_variant_get_child_value(addresses.get(), k));
    paths.push_back(without_file_scheme(g_variant_get_string(address.get(), nullptr)));
  }
  return paths;
}

/// The connection is the dialog's own, since the portal closes the dialog when that closes.
DesktopDialog::Answer ask_portal(const std::string& address, const DesktopDialog::Request& request,
                                 GMainContext* loop, GCancellable* cancel) {
  const Owned<GDBusConnection, g_object_unref> bus(g_dbus_connection_new_for_address_sync(
      address.c_str(),
      static_cast<GDBusConnectionFlags>(G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                        G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION),
      nullptr, cancel, nullptr));
  if (!bus) return {request.kind};
  PortalResponse response;
  const guint subscription = g_dbus_connection_signal_subscribe(
      bus.get(), kPortal, "org.freedesktop.portal.Request", "Response", nullptr, nullptr,
      G_DBUS_SIGNAL_FLAGS_NONE, take_response, &response, nullptr);
  const BusValue reply(g_dbus_connection_call_sync(
      bus.get(), kPortal, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.FileChooser",
      request.kind == DialogKind::kSave ? "SaveFile" : "OpenFile", portal_arguments(request),
      G_VARIANT_TYPE("(o)"), G_DBUS_CALL_FLAGS_NONE, kPortalMilliseconds, cancel, nullptr));
  if (reply) {
    const BusValue handle(g_variant_get_child_value(reply.get(), 0));
    response.handle = g_variant_get_string(handle.get(), nullptr);
    while (!response.value && g_cancellable_is_cancelled(cancel) == 0) g_main_context_iteration(loop, TRUE);
  }
  g_dbus_connection_signal_unsubscribe(bus.get(), subscription);
  g_dbus_connection_close_sync(bus.get(), nullptr, nullptr);
  if (!response.value) return {request.kind};
  return {request.kind, true, paths_chosen(response.value.get())};
}

}  // namespace

struct DesktopDialog::Cancel {
  Owned<GMainContext, g_main_context_unref> loop{g_main_context_new()};
  Owned<GCancellable, g_object_unref> flag{g_cancellable_new()};
};

DesktopDialog::DesktopDialog() = default;

DesktopDialog::~DesktopDialog() { close(); }

void DesktopDialog::close() {
  if (!answer_.valid()) return;
  g_cancellable_cancel(cancel_->flag.get());
  g_main_context_wakeup(cancel_->loop.get());
  answer_ = {};
}

bool DesktopDialog::show(Request request) {
  std::string address = session_bus();
  if (address.empty()) return false;
  close();
  cancel_ = std::make_unique<Cancel>();
  answer_ = std::async(std::launch::async,
                       [address = std::move(address), request = std::move(request), cancel = cancel_.get()] {
                         g_main_context_push_thread_default(cancel->loop.get());
                         Answer answer = ask_portal(address, request, cancel->loop.get(), cancel->flag.get());
                         g_main_context_pop_thread_default(cancel->loop.get());
                         return answer;
                       });
  return true;
}

std::optional<DesktopDialog::Answer> DesktopDialog::poll() {
  if (!ready(answer_)) return std::nullopt;
  return answer_.get();
}

}  // namespace sandreel
