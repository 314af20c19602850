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
    is_error: false
    content:
      - type: text
        text: |-
          README.md
          src
- kind: assistant
  text: "**Your own parser:** A README, and the sources."
- kind: turn
  files: []
  outcome: completed
  usage:
    inputTokens: 200
    outputTokens: 40
    cachedTokens: 0
    costUsd: 0
