"""Stand in for the desktop's file chooser on the session bus: portal.py ANSWERS.

Each request is printed, and answered with the paths that the file ANSWERS holds then. None means Cancel.
"""

import sys
from pathlib import Path

import dbus
import dbus.lowlevel
import dbus.service
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib


class Chooser(dbus.service.Object):
    def answer(self, method, options, sender):
        print(method, *sorted(options), flush=True)
        request = f"/org/freedesktop/portal/desktop/request/{sender[1:].replace('.', '_')}/{options['handle_token']}"
        uris = [Path(line).as_uri() for line in Path(sys.argv[1]).read_text().splitlines()]
        response = dbus.lowlevel.SignalMessage(request, "org.freedesktop.portal.Request", "Response")
        response.set_destination(sender)
        response.append(0 if uris else 1, {"uris": dbus.Array(uris, "s")}, signature="ua{sv}")
        GLib.timeout_add(50, lambda: bus.send_message(response) and False)
        return request

    @dbus.service.method("org.freedesktop.portal.FileChooser", "ssa{sv}", "o", sender_keyword="sender")
    def OpenFile(self, parent, title, options, sender):
        return self.answer("OpenFile", options, sender)

    @dbus.service.method("org.freedesktop.portal.FileChooser", "ssa{sv}", "o", sender_keyword="sender")
    def SaveFile(self, parent, title, options, sender):
        return self.answer("SaveFile", options, sender)


bus = dbus.SessionBus(mainloop=DBusGMainLoop())
name = dbus.service.BusName("org.freedesktop.portal.Desktop", bus)
chooser = Chooser(bus, "/org/freedesktop/portal/desktop")
print("ready", flush=True)
GLib.MainLoop().run()
