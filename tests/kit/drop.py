"""Drop a file on an X window by the XDND protocol, as a file manager does: drop.py WINDOW FILE."""

import sys
from pathlib import Path

from Xlib import X, display
from Xlib.protocol import event

screen = display.Display()
atom = screen.intern_atom
target = screen.create_resource_object("window", int(sys.argv[1]))
source = screen.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)


def send(kind, *words):
    target.send_event(event.ClientMessage(window=target, client_type=atom(kind), data=(32, [source.id, *words])))


send("XdndEnter", 5 << 24, atom("text/uri-list"), 0, 0)
send("XdndPosition", 0, 200 << 16 | 200, X.CurrentTime, atom("XdndActionCopy"))
send("XdndDrop", 0, X.CurrentTime, 0, 0)
while True:
    asked = screen.next_event()
    if asked.type == X.ClientMessage and asked.client_type == atom("XdndFinished"):
        break
    if asked.type == X.SelectionRequest:
        asked.requestor.change_property(asked.property, asked.target, 8, f"{Path(sys.argv[2]).as_uri()}\r\n".encode())
        asked.requestor.send_event(event.SelectionNotify(
            time=asked.time, requestor=asked.requestor, selection=asked.selection, target=asked.target,
            property=asked.property))
