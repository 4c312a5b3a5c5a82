from ui.shell import show
from ui.views.playground import PLAYGROUND

show(PLAYGROUND)
