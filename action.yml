name: stillgood check
description: Check agents' instruction files and records against the code.
branding:
  icon: check-circle
  color: green

inputs:
  since:
    description: Report only what has become a finding since this commit or branch.
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install and run stillgood
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SINCE: ${{ inputs.since }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        environment="$RUNNER_TEMP/stillgood"
        "$PYTHON" -I -m venv "$environment"
        PATH="$environment/bin:$PATH"
        if [ "$RUNNER_OS" = Windows ]; then
          PATH="$(cygpath "$environment")/Scripts:$PATH"
        fi
        pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        if [ -n "$SARIF_FILE" ]; then
          stillgood check --since "$SINCE" --format sarif > "$SARIF_FILE" || [ $? -eq 1 ]
        fi
        stillgood check --since "$SINCE" --format github
