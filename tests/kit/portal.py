"""Stand in for the desktop's file chooser on the session bus: portal.py ANSWERS.

Each request is printed, and answered with the paths that the file ANSWERS holds then. None means Cancel.
"""

import sys
from pathlib import Path

import dbus
import dbus.service
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib


class Request(dbus.service.Object):
    @dbus.service.signal("org.freedesktop.portal.Request", "ua{sv}")
    def Response(self, status, results):
        pass


class Chooser(dbus.service.Object):
    requests = 0

    def answer(self, method, parent, options):
        print(method, parent, *sorted(options), flush=True)
        self.requests += 1
        request = Request(bus, f"/org/freedesktop/portal/desktop/request/test/r{self.requests}")
        uris = [Path(line).as_uri() for line in Path(sys.argv[1]).read_text().splitlines()]
        GLib.timeout_add(50, request.Response, 0 if uris else 1, {"uris": dbus.Array(uris, "s")})
        return request

    @dbus.service.method("org.freedesktop.portal.FileChooser", "ssa{sv}", "o")
    def OpenFile(self, parent, title, options):
        return self.answer("OpenFile", parent, options)

    @dbus.service.method("org.freedesktop.portal.FileChooser", "ssa{sv}", "o")
    def SaveFile(self, parent, title, options):
        return self.answer("SaveFile", parent, options)


bus = dbus.SessionBus(mainloop=DBusGMainLoop())
name = dbus.service.BusName("org.freedesktop.portal.Desktop", bus)
chooser = Chooser(bus, "/org/freedesktop/portal/desktop")
print("ready", flush=True)
GLib.MainLoop().run()
