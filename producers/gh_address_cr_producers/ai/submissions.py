"""What a model hands in through `submit_review`. Docstrings and descriptions here are read by the model."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from gh_address_cr.api import Verdict

_Text = Annotated[str, Field(min_length=1)]


class Claim(BaseModel):
    """One problem."""

    path: _Text = Field(description="The file, as the diff names it.")
    line: int = Field(description="The number of the first quoted line in the new file.")
    quote: str | None = Field(None, description="The faulty lines, copied exactly, without numbers or diff signs.")
    title: _Text = Field(description="The problem in one short sentence.")
    body: str = Field("", description="The input or state that triggers it, and what then goes wrong.")
    severity: Literal["P0", "P1", "P2", "P3", "P4"]
    suggestion: str | None = Field(None, description="Code to replace the quoted lines whole. Only if you are sure.")


class Draft(BaseModel):
    """Hand in the review. This ends your work."""

    findings: list[Claim]
    summary: _Text = Field(description="What the change does and how sound it is, in at most three sentences.")
    verdict: Verdict
    fixed: list[str] = Field([], description="The ids of open earlier findings that you saw are fixed.")


class Check(BaseModel):
    """What you made of one finding."""

    finding: int = Field(description="Its number.")
    reason: _Text
    outcome: Literal["stands", "refuted"]
    path: str = Field("", description="If refuted: the file that holds the counter-evidence.")
    quote: str = Field("", description="If refuted: the code that proves it wrong, copied exactly.")


class Verification(BaseModel):
    """Hand in the result of your check. This ends your work."""

    checks: list[Check] = Field([], description="One for each finding.")
    summary: str = Field("", description="If you refuted any: the review's summary, corrected.")
