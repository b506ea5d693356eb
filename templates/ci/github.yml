# Builds each task that is ready in a job of its own, checks the results together, and pushes them to BRANCH.
# Run it again to go on from that branch. Once you have merged the branch, delete it.
# It needs the secret %KEY_NAMES%.
name: %NAME%

on: workflow_dispatch

permissions: {}

concurrency: %NAME%

env:
  # One fixed copy of vralphy, such as git+https://HOST/PATH#FULL-COMMIT-ID. The name vralphy on npm is not this program.
  VRALPHY_SOURCE: %SOURCE%
  BRANCH: ci/%NAME%
  GIT_AUTHOR_NAME: vralphy
  GIT_AUTHOR_EMAIL: vralphy@users.noreply.github.com
  GIT_COMMITTER_NAME: vralphy
  GIT_COMMITTER_EMAIL: vralphy@users.noreply.github.com

defaults:
  run:
    shell: bash
    working-directory: %FOLDER%

jobs:
  tasks:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    outputs:
      tasks: ${{ steps.list.outputs.tasks }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: npm install -g --allow-git=all --allow-remote=all "${VRALPHY_SOURCE:?Set it at the top of the workflow}"
      - id: list
        run: vralphy ci tasks "$BRANCH" "$RUNNER_TEMP/start/start.bundle"
      - uses: actions/upload-artifact@v6
        with:
          name: start
          path: ${{ runner.temp }}/start
          if-no-files-found: ignore
          overwrite: true

  # The only job that runs an agent. It is told a task's id, never its text, and cannot push.
  build:
    needs: tasks
    if: needs.tasks.outputs.tasks != '[]'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      max-parallel: 4
      matrix:
        task: ${{ fromJSON(needs.tasks.outputs.tasks) }}
    env:
      TASK: ${{ matrix.task }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
          submodules: recursive
      - uses: actions/download-artifact@v7
        with:
          pattern: start
          merge-multiple: true
          path: ${{ runner.temp }}/start
      - run: npm install -g --allow-git=all --allow-remote=all "${VRALPHY_SOURCE:?Set it at the top of the workflow}"
      - run: %INSTALL_ENGINE%
      # Ubuntu denies the user namespaces that the sandbox needs, and that Codex cannot work without.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo apt-get update && sudo apt-get install -y bubblewrap
      - id: enter
        run: vralphy ci enter "$BRANCH" "$RUNNER_TEMP/start/start.bundle"
      # Tools that your checks need go here, and in the same place in "land".
      - run: %SETUP%
      # Add --budget to cap what one task may spend. GitHub ends a job after six hours, which a usage limit can outlast.
      - run: vralphy build --task "$TASK" --engine %ENGINE% --no-push --until "$(date -d '+5 hours' +%H:%M)"
        env:
          %KEY%: ${{ secrets.%KEY% }}
      - if: ${{ !cancelled() && steps.enter.outcome == 'success' }}
        run: vralphy ci pack "$RUNNER_TEMP/tasks/$TASK.bundle"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: task-${{ matrix.task }}
          path: ${{ runner.temp }}/tasks
          if-no-files-found: ignore
          overwrite: true

  # The checks run what agents wrote, so this job has no secret and cannot push either.
  land:
    needs: [tasks, build]
    if: ${{ !cancelled() && needs.build.result != 'skipped' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      packed: ${{ steps.land.outputs.packed }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: start
          merge-multiple: true
          path: ${{ runner.temp }}/start
      - uses: actions/download-artifact@v7
        with:
          pattern: task-*
          merge-multiple: true
          path: ${{ runner.temp }}/tasks
      - run: npm install -g --allow-git=all --allow-remote=all "${VRALPHY_SOURCE:?Set it at the top of the workflow}"
      - run: vralphy ci enter "$BRANCH" "$RUNNER_TEMP/start/start.bundle"
      - id: land
        run: vralphy ci land "$RUNNER_TEMP/tasks" "$RUNNER_TEMP/landed/landed.bundle"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: landed
          path: ${{ runner.temp }}/landed
          if-no-files-found: ignore
          overwrite: true

  # The only job that can push. It runs nothing but git, and never forces.
  push:
    needs: land
    if: ${{ !cancelled() && needs.land.outputs.packed == 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v7
        with:
          name: landed
          path: ${{ runner.temp }}/landed
      - run: git fetch "$RUNNER_TEMP/landed/landed.bundle" refs/vralphy/ci/packed
      - run: git push origin "FETCH_HEAD:refs/heads/$BRANCH"
