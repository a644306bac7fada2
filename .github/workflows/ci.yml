name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  pages: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    outputs:
      address: ${{ steps.pages.outputs.address }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version-file: .node-version
      # ./run writes what failed, with its file, line and values, to $GITHUB_STEP_SUMMARY.
      - run: .ci/run
      - name: Ask for the site's public address
        id: pages
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # There is none unless Pages is set to publish from Actions, as it is not in a new fork.
          ours='select(.build_type == "workflow") | .html_url'
          address=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq "$ours") || address=
          echo "address=$address" >> "$GITHUB_OUTPUT"
      - run: ./run site
        env:
          HOTDICE_ADDRESS: ${{ steps.pages.outputs.address }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: .build/site

  publish:
    if: github.event_name == 'push' && needs.test.outputs.address != ''
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
