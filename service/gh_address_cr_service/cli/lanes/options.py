"""The arguments and options that several `lanes` commands take."""

import click

USER_VARIABLE = "GH_ADDRESS_CR_USER"
WHO = f"Who you are. [default: ${USER_VARIABLE}, else your login on the forge]"
url_argument = click.argument("words", metavar="URL", nargs=-1, required=True)
as_option = click.option("--as", "--user", "name", metavar="NAME", envvar=USER_VARIABLE, help=WHO)
note_option = click.option("-m", "--note", default="", metavar="TEXT", help="Add this to the thread.")
lane_option = click.option("--lane", metavar="NAME", help="Which lane, if there are several.")
