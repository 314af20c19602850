/** A cache in the system's temporary folder, where agents put one when the usual place is closed to them. */
const TEMPORARY = /^(\/private)?\/tmp(\/[\w-][\w.-]*)*\/?$/
const SIMPLE = /^[\w.,@-]*$/

const HARMLESS: [name: RegExp, value: RegExp][] = [
  [/^(GOCACHE|GOTMPDIR|GOLANGCI_LINT_CACHE|CARGO_TARGET_DIR|UV_CACHE_DIR|PIP_CACHE_DIR|RUFF_CACHE_DIR)$/, TEMPORARY],
  [/^(npm_config_cache|PYTHONPYCACHEPREFIX|CLANG_MODULE_CACHE_PATH|XDG_CACHE_HOME|TMPDIR)$/, TEMPORARY],
  [/^(CI|NO_COLOR|FORCE_COLOR|CLICOLOR|CLICOLOR_FORCE|CARGO_TERM_COLOR|TERM|COLUMNS|LINES|TZ|LANG|LC_[A-Z]+)$/, SIMPLE],
  [
    /^(RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE|NODE_NO_WARNINGS|CGO_ENABLED|GOOS|GOARCH)$/,
    SIMPLE,
  ],
  [/^(GIT_OPTIONAL_LOCKS|GIT_TERMINAL_PROMPT)$/, /^0$/],
  [/^(PAGER|GIT_PAGER|GH_PAGER)$/, /^(cat)?$/],
  [/^(GIT_EDITOR|EDITOR)$/, /^(true|:)$/],
]

/** Whether `NAME=value` before a command changes neither which code runs nor what it works on. */
export function isHarmless(assignment: string): boolean {
  const equals = assignment.indexOf('=')
  const name = assignment.slice(0, equals)
  const value = assignment.slice(equals + 1)
  return HARMLESS.some(([names, values]) => names.test(name) && values.test(value))
}

export function isAssignment(word: string): boolean {
  return /^\w+=/.test(word)
}
