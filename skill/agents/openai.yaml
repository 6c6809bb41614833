interface:
  display_name: "Address review feedback"
  short_description: "Answer a pull request's feedback, and prove it"
  default_prompt: "Use $gh-address-cr to handle the review feedback on this branch's pull request."
