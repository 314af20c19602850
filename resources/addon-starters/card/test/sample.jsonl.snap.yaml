- kind: user
  text: What is in this folder?
- kind: step
  state: done
  toolCallId: call-1
  toolName: Bash
  action:
    kind: TerminalAction
    command: ls
  observation:
    kind: TerminalObservation
    command: ls
    is_error: false
    content:
      - type: text
        text: |-
          README.md
          src
    exit_code: 0
  card:
    id: shell
    html: |-
      <div class="starter-card">
      <strong>Your own card</strong>
      <code-block code="ls" language="shell" label="Command">
      </code-block>
      <output-pane output="README.md
      src" live="false">
      </output-pane>
      </div>
- kind: assistant
  text: A README, and the sources.
- kind: turn
  files: []
  outcome: completed
  usage:
    inputTokens: 200
    outputTokens: 40
    cachedTokens: 0
    costUsd: 0
