name: gh-address-cr gate
description: Fail while a pull request has review feedback that nobody has handled.

inputs:
  pull-request:
    description: The pull request's number.
    default: ${{ github.event.pull_request.number || github.event.issue.number }}
  repository:
    description: The repository, as owner/repo.
    default: ${{ github.repository }}
  token:
    description: A token that may read contents, pull-requests, checks, statuses and actions.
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
      uses: actions/setup-python@v5
      with:
        python-version: "3.15"
        update-environment: false

    - id: install
      name: Install gh-address-cr
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # The working directory may hold the pull request's code, which -I keeps Python from importing.
      run: |
        venv=$(mktemp -d "$RUNNER_TEMP/gh-address-cr.XXXXXX")
        "$PYTHON" -I -m venv "$venv"
        if [ -d "$venv/Scripts" ]; then bin=$venv/Scripts; else bin=$venv/bin; fi
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "program=$bin/gh-address-cr" >> "$GITHUB_OUTPUT"

    - id: gate
      name: Run the gate
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        REPOSITORY: ${{ inputs.repository }}
        NUMBER: ${{ inputs.pull-request }}
        CHECKS: ${{ inputs.checks }}
        STACK: ${{ inputs.stack }}
        VERIFIED: ${{ inputs.require-verified }}
        GH_HOST: ${{ github.server_url }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: |
        refuse() { echo "::error::$1"; exit 2; }
        [ -n "$NUMBER" ] || refuse "This event names no pull request. Set the input pull-request."
        flags=(--no-auto-clean)
        case $CHECKS in
          failed) ;;
          required) flags+=(--require-required-checks) ;;
          all) flags+=(--require-checks) ;;
          none) flags+=(--ignore-checks) ;;
          *) refuse "The input checks must be failed, required, all or none." ;;
        esac
        case $STACK in true) flags+=(--stack) ;; false) ;; *) refuse "The input stack must be true or false." ;; esac
        case $VERIFIED in
          true) flags+=(--require-verified) ;;
          false) ;;
          *) refuse "The input require-verified must be true or false." ;;
        esac

        state=$(mktemp -d "$RUNNER_TEMP/gh-address-cr.XXXXXX")
        # The output quotes reviewers, who must not be able to issue workflow commands.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        status=0
        GH_ADDRESS_CR_STATE_DIR=$state "$PROGRAM" final-gate "${flags[@]}" -- "$REPOSITORY" "$NUMBER" 2>&1 || status=$?
        echo "::$resume::"

        if [ "$STACK" = true ]; then name=stack-audit-summary.md; else name=audit_summary.md; fi
        find "$state" -name "$name" -exec cat {} + >> "$GITHUB_STEP_SUMMARY"
        [ -s "$GITHUB_STEP_SUMMARY" ] || echo "The gate could not be evaluated. The log says why." >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
