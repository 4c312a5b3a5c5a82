from ui.shell import show
from ui.views.your_code import YOUR_CODE

show(YOUR_CODE)
