interface:
  display_name: "Address review feedback"
  short_description: "Take a pull request from reviewed to mergeable"
  default_prompt: "Use $gh-address-cr to handle the review feedback on this branch's pull request."
