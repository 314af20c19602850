const HIDDEN = '[hidden]'
/** A shorter value, such as `1` or `true`, is no key, and hiding it would garble everything else. */
const MIN_SECRET_CHARS = 8

const SECRET_WORD = 'key|token|secret|passw(?:or)?d|passphrase|credentials?|auth(?:orization)?|cookie'
const SECRET_VARIABLE = new RegExp(`(?:${SECRET_WORD}|_pass|_pat|headers)s?(?:_|$)`, 'i')
/** These have such a word in their names, and hold a path that a report needs. */
const PATH_VARIABLE = /_(?:sock|file|path|dir)$/i

/** Each keeps its first group, which says what was there. */
const SECRET_SHAPES = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[^-]*/g,
  /(:\/\/)[^\s/]{1,512}(?=@)/g,
  /\b((?:Bearer|Basic) )[\w.~+/=-]{8,}/g,
  /()\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza|AKIA|ya29\.|eyJ)[\w.-]{16,}/g,
  new RegExp(`((?:${SECRET_WORD})(?:\\\\?["'])? ?[=:] ?(?:\\\\?["'])?)[^\\s"'&,\\\\]{${MIN_SECRET_CHARS},}`, 'gi'),
  new RegExp(`(--[\\w-]{0,30}(?:${SECRET_WORD}) )[^\\s-]\\S{${MIN_SECRET_CHARS - 1},}`, 'gi'),
]

export type Variables = Readonly<Record<string, string | undefined>>

export interface Redactor {
  hideSecrets(text: string): string
  /** Also shortens the home folder, which has the user's name in it. */
  redact(text: string): string
  /** The secrets among these variables are hidden from now on. */
  learn(variables?: Variables): void
}

/** The values of the variables that are named like a key. */
export function secretsAmong(variables: Variables): string[] {
  return Object.entries(variables)
    .filter(([name]) => SECRET_VARIABLE.test(name) && !PATH_VARIABLE.test(name))
    .map(([, value = '']) => value.trim())
    .filter((secret) => secret.length >= MIN_SECRET_CHARS)
}

/** Makes text fit to be shown to a stranger. It hides the secrets that it has been shown, and what looks like one. */
export function createRedactor(home: string): Redactor {
  const known = new Set<string>()
  const homeFolder = new RegExp(`(?<![\\w.-])${home.replace(/[^\w]/g, '\\$&')}(?![\\w-]|\\.\\w)`, 'g')

  function hideSecrets(text: string): string {
    const longestFirst = [...known].sort((a, b) => b.length - a.length)
    const withoutKnown = longestFirst.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
    return SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${HIDDEN}`), withoutKnown)
  }

  return {
    hideSecrets,
    redact: (text: string): string =>
      home.length > 1 ? hideSecrets(text).replace(homeFolder, '~') : hideSecrets(text),

    learn(variables = {}): void {
      for (const secret of secretsAmong(variables)) known.add(secret)
    },
  }
}
