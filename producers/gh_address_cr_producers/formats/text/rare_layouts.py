"""Layouts that are tried only if a cue of theirs is in a row that no other layout read, so they cost a log nothing."""

from gh_address_cr_producers.formats.text.layout import COLUMN, LINE, MESSAGE, PATH, PLACE, Block, Line

_END = r"(?:-(?P<end_line>\d{1,9}))?"
_FILE = r"(?P<path>[^\s:]++)"
_AT_ONCE = ""  # The block ends with its place.

RARE_BLOCKS = (
    Block(
        name="ansible-lint",
        tools="ansible-lint",
        cues=(".yml:", ".yaml:", " violation(s)", " failure(s)", "[missing]: "),
        opening=rf"(?P<rule>[a-z][\w-]*+(?:\[[\w-]++\])?): {MESSAGE}",
        place=rf"(?=\S{{1,1000}}\.ya?ml:){PLACE}(?: Task/Handler: .*)?",
        until=_AT_ONCE,
    ),
    Block(
        name="ansible-lint",
        cues=("Task/Handler: ", ".yml:", ".yaml:"),
        opening=rf"\[(?P<rule>[A-Z]*+\d++)\] {MESSAGE}",
        place=PLACE,
        until=r"(?!Task/Handler: )",
    ),
    Block(
        name="brakeman",
        tools="Brakeman's text and tabs",
        cues=("Confidence: ",),
        opening=r"Confidence: (?P<level>High|Medium|Weak)",
        message=rf"Message: {MESSAGE}",
        fields=(r"Check: (?P<rule>\w+)", r"File: (?P<path>.+)", rf"Line: {LINE}"),
        until=r"$",
    ),
    Block(
        name="erb-lint",
        tools="ERB Lint",
        cues=("In file: ",),
        opening=r"(?P<message>\S.*)",
        place=rf"In file: {PLACE}",
        until=_AT_ONCE,
    ),
    Block(
        name="credo",
        tools="Credo",
        cues=("┃ [",),
        opening=rf"┃ \[[A-Z]\] \S {MESSAGE}",
        fields=(rf"┃ ++(?=\S{{1,1000}}\.exs?\b){_FILE}(?::{LINE}(?::\d++)?)?(?: #?\(.*)?",),
        until=r"(?!┃  )",
    ),
    Block(
        name="webpack",
        tools="webpack",
        cues=("ERROR in ", "WARNING in "),
        opening=rf"(?P<level>ERROR|WARNING) in (?=\S{{1,1000}}\.\w){_FILE}(?:[: ]{LINE}:[\d:-]++)?(?: \(.*)?",
        message=r" *+(?P<message>(?!\[tsl\]|\./)\S.*)",
        fields=(rf"\[tsl\] [^(]++\({LINE},\d+\)",),
        until=r"$",
    ),
    Block(
        name="flow",
        tools="Flow",
        cues=("Error -", "Error ┈", "Warning -"),
        opening=rf"(?P<level>Error|Warning) [-┈]++ {PLACE}",
        message=r"(?P<message>\S.*)",
        until=r"(?:Error|Warning) [-┈]|Found \d",
    ),
    Block(
        name="ecj",
        tools="Eclipse's compiler",
        cues=(" (at line ",),
        opening=rf"\d+\. (?P<level>ERROR|WARNING|INFO) in {PATH} \(at line {LINE}\)",
        message=r"(?P<message>\S.*)",
        until=r"-{10}",
    ),
    Block(
        name="python",
        tools="Python's syntax errors",
        cues=("SyntaxError: ", "IndentationError: ", "TabError: "),
        opening=rf'(?:\*\*\*)? *+File "(?P<path>[^"<]++)", line {LINE}',
        place=r"(?P<message>(?:Syntax|Indentation|Tab)Error: .+)",
        until=_AT_ONCE,
    ),
    Block(
        name="unformatted",
        cues=("Diff in ",),
        opening=rf"Diff in {PATH}(?::| at line ){LINE}:",
        says="The code is not formatted",
        until=r"[^\s+-]",
    ),
    Block(name="rustc", cues=("╭▸ ",), opening=r"(?P<message>\S.*)", place=rf"╭▸ {PLACE}", until=r"$|[a-z]++[:\[]"),
    Block(
        name="revive",
        tools="`revive -formatter friendly`",
        cues=("revive.run/r#",),
        opening=rf" *+(?P<level>[⚠✘]) ++https://revive\.run/r#(?P<rule>\S++) ++{MESSAGE}",
        place=PLACE,
        until=_AT_ONCE,
    ),
    Block(
        name="govulncheck",
        tools="govulncheck",
        cues=("Vulnerability #",),
        opening=r"Vulnerability #\d+: (?P<rule>\S+)",
        message=rf" ++{MESSAGE}",
        fields=(rf" ++#\d+: {PLACE}: .*",),
        until=r"\S",
    ),
    Block(
        name="tfsec",
        tools="tfsec",
        cues=("Result #", "Results #"),
        opening=rf"Results? #[\d-]++ (?P<level>CRITICAL|HIGH|MEDIUM|LOW) {MESSAGE}",
        fields=(rf" ++{_FILE}:{LINE}{_END}", r" ++ID (?P<rule>\S+)"),
        until=r"[^\s─]| ++timings$",
    ),
    Block(
        name="checkov",
        tools="Checkov",
        cues=("FAILED for resource",),
        opening=r'Check: (?P<rule>\w++): "(?P<message>.+)"',
        place=r"FAILED for resource.*",
        fields=(rf"\s++File: /?{PATH}:{LINE}{_END}",),
        until=r"\S",
    ),
    Block(
        name="checkov",
        cues=("PASSED for resource", "SKIPPED for resource"),
        opening=r"\s++(?:PASSED|SKIPPED) for resource.*",
        until=r"$|\S",
        is_silent=True,
    ),
    Block(
        name="minitest",
        tools="Minitest",
        cues=("Failure:", "Error:"),
        opening=r"(?: *+\d+\) )?(?:Failure|Error):",
        place=rf"(?P<message>[\w:]++#.{{1,1000}}?)(?: \[{PLACE}\])?:",
        until=r"(?: *+\d+\) )?(?:Failure|Error|Skipped):$|\d+ runs, |Finished in ",
        is_test=True,
    ),
    Block(
        name="playwright",
        tools="Playwright",
        cues=(" \u203a ",),
        opening=rf"  \d+\) (?:\[[^\]]++\] \u203a )?{PLACE} \u203a (?P<message>[^─]++)─*+",
        until=r"  \d+(?:\)| failed| flaky| passed)|\S",
        is_test=True,
    ),
    Block(
        name="tap",
        tools="TAP",
        cues=("not ok ",),
        opening=rf" *+not ok \d++ (?:- )?(?!.*# (?i:todo|skip)){MESSAGE}",
        fields=(rf" ++(?:location|at): '?{PLACE}'?",),
        until=r" *+(?:(?:not )?ok \d|\d+\.\.\d|# Subtest)|[^\s#]",
        is_test=True,
    ),
    Block(
        name="cargo-test",  # nextest, and `--nocapture`. A panic on a thread with no test's name is a crash.
        cues=(" panicked at ",),
        opening=rf" *+thread '(?!main'|rustc'|<)(?P<message>[^']++)'(?: \(\d+\))? panicked at {PLACE}:",
        until=r"$| *+(?:note: |Summary |test |thread '|---|─)",
        is_test=True,
    ),
)

RARE_LINES = (
    Line(
        name="brakeman",
        cues=("\tHigh", "\tMedium", "\tWeak", " near line "),
        finding=rf"(?P<path>\S++)\s++{LINE}\s++(?P<message>.+)(?<!\s)\s++(?P<level>High|Medium|Weak)",
    ),
    Line(
        name="scalastyle",
        tools="Scalastyle",
        cues=(" message=",),
        finding=r"(?P<level>error|warning|info) file=(?P<path>[^=]{1,1000}) message=(?P<message>.+?)"
        rf"(?: line={LINE}(?: column={COLUMN})?)?",
    ),
    Line(
        name="worded",
        tools="puppet-lint, Perl::Critic, `perl -c`, `bash -n`",
        cues=(" - WARNING: ", " - ERROR: "),
        finding=rf"{PATH} - (?P<level>WARNING|ERROR): (?P<message>.+) on line {LINE}(?: \(check: (?P<rule>\w++)\))?",
    ),
    Line(
        name="worded",
        cues=(", column ",),
        finding=rf"(?=\S{{1,1000}}\.\w++: ){PATH}: (?P<message>.{{1,1000}}?) at line {LINE}, column {COLUMN}\..*",
    ),
    Line(
        name="worded",
        cues=(".pl line ", ".pm line "),
        finding=r"(?P<message>[A-Za-z](?:[^:|\t]|::){1,1000}?) at "
        rf"(?P<path>\S{{1,1000}}\.p[lm]) line {LINE}[,.].*",
    ),
    Line(
        name="worded",
        cues=(": syntax error", ": unexpected EOF"),
        finding=rf"{PATH}: line {LINE}: (?P<message>(?:syntax error|unexpected EOF).*)",
    ),
    Line(
        name="detekt",
        tools="detekt",
        cues=("] at ",),
        finding=rf"(?P<message>(?P<rule>\w++) - .{{1,1000}}\]) at {PLACE}(?: - .*)?",
    ),
    Line(
        name="swift-testing",
        tools="Swift Testing",
        cues=(" recorded an issue ",),
        finding=rf"\S++ ++Test .{{1,300}}? recorded an issue (?:with .{{1,300}}? )?at {PLACE}: {MESSAGE}",
    ),
    Line(
        name="sanitizer",
        tools="AddressSanitizer and its kin",
        cues=("Sanitizer: ",),
        finding=rf"SUMMARY: (?P<rule>\w+Sanitizer): (?P<message>.{{1,200}}?) {_FILE}:{LINE}(?::\d+)? in .+",
    ),
    Line(
        name="worded",  # `eslint -f codeframe`
        cues=(") at ",),
        finding=rf"(?P<level>error|warning): (?P<message>.{{1,1000}}\)) at {PLACE}:",
    ),
    Line(name="gnu", cues=(": MD0",), finding=rf"{PATH}: {LINE}: (?P<message>MD\d.+)"),
    Line(
        name="stylish",  # TSLint, SwiftLint's emoji
        cues=("\nERROR: ", "\nWARNING: ", "\ufe0f Line "),
        heading=r"(?P<path>\S+\.\w++)(?::\d+:\d+)?",
        finding=rf"(?:(?P<level>ERROR|WARNING):|[⚠⛔]\ufe0f Line) {LINE}:(?:{COLUMN} ++(?P<rule>\S++))? ++{MESSAGE}",
    ),
    Line(
        name="stylish",  # remark, since it stopped indenting
        cues=(" remark-lint",),
        heading=r"(?P<path>\S+\.\w++)",
        finding=rf"{LINE}:{COLUMN}(?:-\d+:\d+)? ++(?P<level>warning|error|info) ++(?P<message>.+?)(?<! ) ++"
        r"(?P<rule>[\w-]++) ++remark-lint",
    ),
    Line(
        name="stylish",  # `next lint`
        cues=("  Warning: ", "  Error: "),
        heading=r"(?P<path>\S+\.\w++)",
        finding=rf"{LINE}:{COLUMN}  (?P<level>Warning|Error): (?P<message>.+?)(?:  (?P<rule>[\w@/-]++))?",
    ),
    Line(
        name="gnu",  # Pylint 1
        cues=("\nC:", "\nR:", "\nW:", "\nE:", "\nF:"),
        heading=r"\*++ Module (?P<path>\S+)",
        finding=rf"(?P<level>[CRWEF]): *+{LINE}, *+{COLUMN}: {MESSAGE}",
        names_a_class=True,
    ),
)
