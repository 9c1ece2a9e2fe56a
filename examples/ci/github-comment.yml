# Save as .github/workflows/browserproof.yml. It is the gate of github-gate.yml, and also
# keeps one comment on the pull request. It expects the public half of the key in ci.pub.
name: browserproof

on: pull_request

permissions:
  contents: read
  pull-requests: write

# Otherwise a slow run of an earlier commit could have the last word.
concurrency:
  group: browserproof-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
          persist-credentials: false
      # Start or deploy your application here.
      - id: proof
        uses: ./tools/browserproof
        with:
          paths: specs
          base-url: ${{ vars.BASE_URL }}
          key: ${{ secrets.SIGNING_KEY }}
      # A pull request from a fork gets neither the key nor a token that may comment.
      - name: Comment on the pull request
        if: ${{ !cancelled() && steps.proof.outputs.artifact-url != '' && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
          EVIDENCE: ${{ steps.proof.outputs.evidence }}
          ARTIFACT_URL: ${{ steps.proof.outputs.artifact-url }}
          NUMBER: ${{ github.event.number }}
        run: browserproof publish "$EVIDENCE" --trust ci.pub --github "$GITHUB_REPOSITORY#$NUMBER" --artifact-url "$ARTIFACT_URL"
