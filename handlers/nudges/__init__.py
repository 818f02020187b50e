from handlers.nudges import attention, buttons, explain, mute, routines, tasks

COMMANDS = (*explain.COMMANDS, *mute.COMMANDS, *attention.COMMANDS, *routines.COMMANDS)
ACTIONS = buttons.ACTIONS | attention.ACTIONS | routines.ACTIONS | tasks.ACTIONS
