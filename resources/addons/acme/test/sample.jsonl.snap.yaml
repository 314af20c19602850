- kind: user
  text: read README.md
- kind: step
  state: done
  toolCallId: call-1
  toolName: read
  action:
    kind: FileEditorAction
    command: view
    path: README.md
  observation:
    kind: FileEditorObservation
    is_error: false
    content:
      - type: text
        text: |-
          one
            two
    command: view
    path: README.md
- kind: assistant
  text: "`README.md` has **2** lines."
- kind: turn
  files: []
  outcome: completed
  usage:
    inputTokens: 0
    outputTokens: 0
    cachedTokens: 0
    costUsd: 0
