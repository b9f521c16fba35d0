<!-- Windows have no frame and lie at the upper left, so that a place in one is the same on the screen. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <applications>
    <application class="*"><decor>no</decor><position force="yes"><x>0</x><y>0</y></position></application>
  </applications>
  <theme><keepBorder>no</keepBorder></theme>
  <mouse/>
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
</openbox_config>
