name: Release

# Every tag, so that one named "v1.2.3" fails with a reason and is not just ignored.
on:
  push:
    tags: ["*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  release:
    needs: checks
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: npm ci --ignore-scripts
      - run: node scripts/version.ts --check "$GITHUB_REF_NAME"
      - run: npm run build
      - uses: actions/attest@v4
        with:
          subject-path: main.js, manifest.json, styles.css
      - name: Publish the three files that Obsidian and BRAT install
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" main.js manifest.json styles.css --verify-tag --title "$GITHUB_REF_NAME" --generate-notes
