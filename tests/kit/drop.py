"""Drop files or links, one to a line, on an X window by the XDND protocol: drop.py WINDOW LINES TYPE."""

import sys
from pathlib import Path

from Xlib import X, display
from Xlib.protocol import event

text = "".join(f"{Path(line).as_uri() if line[0] == '/' else line}\r\n" for line in sys.argv[2].splitlines())
screen = display.Display()
atom = screen.intern_atom
target = screen.create_resource_object("window", int(sys.argv[1]))
source = screen.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)


def send(kind, *words):
    target.send_event(event.ClientMessage(window=target, client_type=atom(kind), data=(32, [source.id, *words])))


send("XdndEnter", 5 << 24, atom(sys.argv[3]), 0, 0)
send("XdndPosition", 0, 200 << 16 | 200, X.CurrentTime, atom("XdndActionCopy"))
send("XdndDrop", 0, X.CurrentTime, 0, 0)
while True:
    asked = screen.next_event()
    if asked.type == X.ClientMessage and asked.client_type == atom("XdndFinished"):
        break
    if asked.type == X.SelectionRequest:
        asked.requestor.change_property(asked.property, asked.target, 8, text.encode())
        asked.requestor.send_event(event.SelectionNotify(
            time=asked.time, requestor=asked.requestor, selection=asked.selection, target=asked.target,
            property=asked.property))
