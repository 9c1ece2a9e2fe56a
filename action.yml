name: browserproof
description: Check what a browser shows against specs, and upload signed evidence

inputs:
  command:
    description: run, or merge to join the shards of earlier jobs
    default: run
  paths:
    description: Specs, folders or patterns, one a line; for merge, the shards
    required: true
  base-url:
    description: The address that a spec's /path starts from
  shard:
    description: Run only part I/N of the specs, with I from 1
  key:
    description: The text of the private key that signs the evidence, from a secret
  junit:
    description: Also write the results to this JUnit XML file
  args:
    description: More arguments, one a line, such as --retries=1
  artifact:
    description: The name of the uploaded evidence, which must be unique in the workflow run
    default: browserproof
  retention-days:
    description: How long the evidence is kept
    default: "30"

outputs:
  evidence:
    description: The evidence folder
    value: ${{ steps.gate.outputs.evidence }}
  artifact-url:
    description: Where the uploaded evidence can be downloaded
    value: ${{ steps.upload.outputs.artifact-url }}
  exit-code:
    description: The exit code of browserproof
    value: ${{ steps.gate.outputs.exit-code }}

runs:
  using: composite
  steps:
    # Go fetches the toolchain that go.mod asks for, so the job's own Go stays as it is.
    - id: build
      name: Build browserproof
      shell: bash
      run: |
        GOTOOLCHAIN=auto GOWORK=off go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -o "$RUNNER_TEMP/browserproof-bin/" ./cmd/browserproof
        echo "$RUNNER_TEMP/browserproof-bin" >> "$GITHUB_PATH"

    # With --with-deps, the runner's own Chrome does not stand in for the headless shell that a local run uses.
    - name: Set up the headless shell
      if: inputs.command == 'run'
      shell: bash
      run: browserproof setup --with-deps

    # Ubuntu denies the user namespaces that the sandbox is made of. Only a machine that is thrown away is changed.
    - name: Allow Chromium's sandbox
      if: inputs.command == 'run' && runner.os == 'Linux' && runner.environment == 'github-hosted' && !job.container.id
      shell: bash
      run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0

    - id: gate
      name: Run the gate
      shell: bash
      env:
        GATE_COMMAND: ${{ inputs.command }}
        GATE_PATHS: ${{ inputs.paths }}
        GATE_BASE_URL: ${{ inputs.base-url }}
        GATE_SHARD: ${{ inputs.shard }}
        GATE_KEY: ${{ inputs.key }}
        GATE_JUNIT: ${{ inputs.junit }}
        GATE_ARGS: ${{ inputs.args }}
      run: |
        case "$GATE_COMMAND" in
          run | merge) words=("$GATE_COMMAND") ;;
          *) echo "::error title=browserproof::the input command must be run or merge"; exit 2 ;;
        esac
        add_lines() {
          while read -r line; do
            if [ -n "$line" ]; then words+=("$line"); fi
          done <<< "${1//$'\r'/}"
        }
        evidence=$(mktemp -d "$RUNNER_TEMP/browserproof.XXXXXX")
        echo "evidence=$evidence" >> "$GITHUB_OUTPUT"

        words+=(${GATE_BASE_URL:+"--base-url=$GATE_BASE_URL"} ${GATE_SHARD:+"--shard=$GATE_SHARD"})
        words+=(${GATE_KEY:+"--key=env://GATE_KEY"} ${GATE_JUNIT:+"--junit=$GATE_JUNIT"})
        add_lines "$GATE_ARGS"
        words+=("--out=$evidence" --)
        add_lines "$GATE_PATHS"

        code=0
        browserproof "${words[@]}" || code=$?
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"
        exit "$code"

    - id: upload
      name: Upload the evidence
      if: always() && steps.gate.outputs.evidence != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.gate.outputs.evidence }}
        retention-days: ${{ inputs.retention-days }}
        overwrite: true
