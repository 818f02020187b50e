from handlers.nudges import attention, buttons, explain, mute, routines, tasks

COMMANDS = (*explain.COMMANDS, *mute.COMMANDS, *attention.COMMANDS, *routines.COMMANDS)
BUTTONS = buttons.BUTTONS | attention.BUTTONS | routines.BUTTONS | tasks.BUTTONS
