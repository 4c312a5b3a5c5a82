from ui.shell import show
from ui.views.lessons import LESSONS

show(LESSONS)
