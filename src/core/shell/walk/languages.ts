import { names } from '../options.ts'

export const SHELLS = names('sh bash rbash zsh dash ash ksh ksh93 mksh yash fish csh tcsh')

export interface Language {
  /** Flags whose value is the program. */
  code: string
  /** Other flags that take a value. */
  valued: string
  /** Flags with which the program is neither an operand nor the input. */
  other: string
}

const JAVASCRIPT: Language = {
  code: '-e -p --eval --print',
  valued: '-r --require --import --input-type',
  other: '-c -v --check --version --test',
}

const LANGUAGES: [RegExp, Language][] = [
  [/^(python|pypy|py)[\d.]*$/, { code: '-c', valued: '-m -W -X', other: '-m -V --version' }],
  [/^perl[\d.]*$/, { code: '-e -E', valued: '-I -M -m', other: '-c -v' }],
  [/^ruby[\d.]*$/, { code: '-e', valued: '-r -I', other: '-c --version' }],
  [/^(node|nodejs|bun|deno|tsx|ts-node)$/, JAVASCRIPT],
  [/^php[\d.]*$/, { code: '-r -R', valued: '-d', other: '-l -v -S' }],
  [/^(lua[\d.]*|luajit|rscript|julia)$/, { code: '-e', valued: '', other: '-v' }],
]

export function languageOf(program: string): Language | undefined {
  return LANGUAGES.find(([pattern]) => pattern.test(program))?.[1]
}
