from ui.shell import show
from ui.views.reducers import REDUCERS_PAGE

show(REDUCERS_PAGE)
