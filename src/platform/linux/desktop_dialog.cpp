#include "platform/desktop_dialog.hpp"

#include <libportal/portal.h>

#include <utility>

#include "platform/input_names.hpp"
#include "support/owned.hpp"

namespace sandreel {

struct DesktopDialog::Call {
  explicit Call(Kind asked) : kind(asked) {}
  ~Call() { g_cancellable_cancel(cancel.get()); }

  static void take_answer(GObject* portal, GAsyncResult* result, void* waiting) {
    Call& call = *static_cast<Call*>(waiting);
    const auto finish = call.kind == Kind::kSave ? xdp_portal_save_file_finish : xdp_portal_open_file_finish;
    GError* problem = nullptr;
    const Owned<GVariant, g_variant_unref> chosen(finish(XDP_PORTAL(portal), result, &problem));
    const Owned<GError, g_error_free> failure(problem);
    // A dialog that is cancelled or closed gives an error too, but not one of the bus's.
    Answer& answer = call.answer.emplace(Answer{call.kind, !failure || failure->domain == G_IO_ERROR});
    const char** addresses = nullptr;
    if (!chosen || g_variant_lookup(chosen.get(), "uris", "^a&s", &addresses) == FALSE) return;
    const Owned<const char*, g_free> list(addresses);
    for (; *addresses != nullptr; ++addresses) answer.paths.push_back(without_file_scheme(*addresses));
  }

  Kind kind;
  Owned<GMainContext, g_main_context_unref> loop{g_main_context_new()};  ///< No answer can outlive it.
  Owned<GCancellable, g_object_unref> cancel{g_cancellable_new()};
  std::optional<Answer> answer;
};

bool DesktopDialog::show(const Request& request) {
  // libportal would end the program for want of a bus, and GLib at the loss of one.
  const Owned<GDBusConnection, g_object_unref> bus(g_bus_get_sync(G_BUS_TYPE_SESSION, nullptr, nullptr));
  if (!bus) return false;
  g_dbus_connection_set_exit_on_close(bus.get(), FALSE);
  call_ = std::make_shared<Call>(request.kind);
  g_main_context_push_thread_default(call_->loop.get());
  const Owned<XdpPortal, g_object_unref> portal(xdp_portal_new());
  if (request.kind == Kind::kSave) {
    const Owned<char, g_free> name(g_utf8_make_valid(request.name.c_str(), -1));
    xdp_portal_save_file(portal.get(), nullptr, request.title.c_str(), name.get(), request.folder.c_str(),
                         nullptr, nullptr, nullptr, nullptr, XDP_SAVE_FILE_FLAG_NONE, call_->cancel.get(),
                         Call::take_answer, call_.get());
  } else {
    xdp_portal_open_file(portal.get(), nullptr, request.title.c_str(), nullptr, nullptr, nullptr,
                         XDP_OPEN_FILE_FLAG_MULTIPLE, call_->cancel.get(), Call::take_answer, call_.get());
  }
  g_main_context_pop_thread_default(call_->loop.get());
  return true;
}

std::optional<DesktopDialog::Answer> DesktopDialog::poll() {
  if (!call_) return std::nullopt;
  while (g_main_context_iteration(call_->loop.get(), FALSE) == TRUE) continue;
  return std::exchange(call_->answer, std::nullopt);
}

}  // namespace sandreel
