name: gh-address-cr gate
description: Keep the commit status gh-address-cr red while a pull request has feedback that nobody has handled.

inputs:
  pull-request:
    description: The pull request's number.
    default: ${{ github.event.pull_request.number || github.event.issue.number }}
  repository:
    description: The repository, as owner/repo.
    default: ${{ github.repository }}
  token:
    description: A token that may write statuses, and read contents, pull-requests, checks and actions.
    default: ${{ github.token }}
  checks:
    description: >-
      Which other checks block: `failed` (required checks that have failed), `required` or `all` (those that have
      not passed on this head), or `none`.
    default: failed
  stack:
    description: With `true`, the layers below a stacked pull request must pass too.
    default: "false"
  require-verified:
    description: With `true`, a fix whose validation was only reported blocks.
    default: "false"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.15"
        update-environment: false

    - id: install
      name: Install gh-address-cr
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # The working directory may hold the pull request's code, which -I keeps Python from importing.
      # This Python finds its shared library by itself only where hosted runners keep their tools.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        venv=$(mktemp -d "$RUNNER_TEMP/gh-address-cr.XXXXXX")
        "$PYTHON" -I -m venv "$venv"
        if [ -d "$venv/Scripts" ]; then bin=$venv/Scripts; else bin=$venv/bin; fi
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        printf 'python=%s\nlibraries=%s\n' "$bin/python" "$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"

    - id: gate
      name: Run the gate
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        INPUT_REPOSITORY: ${{ inputs.repository }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_STACK: ${{ inputs.stack }}
        INPUT_REQUIRE_VERIFIED: ${{ inputs.require-verified }}
        GH_HOST: ${{ github.server_url }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: |
        "$PYTHON" -I "$GITHUB_ACTION_PATH/scripts/action.py"
