from handlers.nudges import attention, buttons, explaining, peace, routines, tasks

COMMANDS = (*explaining.COMMANDS, *peace.COMMANDS, *attention.COMMANDS, *routines.COMMANDS)
ACTIONS = buttons.ACTIONS | attention.ACTIONS | routines.ACTIONS | tasks.ACTIONS
