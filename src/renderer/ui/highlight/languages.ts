import type { LanguageInput } from 'shiki/core'

/** Each grammar is a file of its own, loaded on first use. */
export const GRAMMARS = {
  c: () => import('@shikijs/langs/c'),
  cpp: () => import('@shikijs/langs/cpp'),
  csharp: () => import('@shikijs/langs/csharp'),
  css: () => import('@shikijs/langs/css'),
  dart: () => import('@shikijs/langs/dart'),
  diff: () => import('@shikijs/langs/diff'),
  docker: () => import('@shikijs/langs/docker'),
  elixir: () => import('@shikijs/langs/elixir'),
  go: () => import('@shikijs/langs/go'),
  graphql: () => import('@shikijs/langs/graphql'),
  hcl: () => import('@shikijs/langs/hcl'),
  html: () => import('@shikijs/langs/html'),
  ini: () => import('@shikijs/langs/ini'),
  java: () => import('@shikijs/langs/java'),
  jsonc: () => import('@shikijs/langs/jsonc'),
  kotlin: () => import('@shikijs/langs/kotlin'),
  lua: () => import('@shikijs/langs/lua'),
  make: () => import('@shikijs/langs/make'),
  markdown: () => import('@shikijs/langs/markdown'),
  php: () => import('@shikijs/langs/php'),
  powershell: () => import('@shikijs/langs/powershell'),
  python: () => import('@shikijs/langs/python'),
  ruby: () => import('@shikijs/langs/ruby'),
  rust: () => import('@shikijs/langs/rust'),
  scala: () => import('@shikijs/langs/scala'),
  scss: () => import('@shikijs/langs/scss'),
  shellscript: () => import('@shikijs/langs/shellscript'),
  sql: () => import('@shikijs/langs/sql'),
  swift: () => import('@shikijs/langs/swift'),
  toml: () => import('@shikijs/langs/toml'),
  tsx: () => import('@shikijs/langs/tsx'),
  typescript: () => import('@shikijs/langs/typescript'),
  xml: () => import('@shikijs/langs/xml'),
  yaml: () => import('@shikijs/langs/yaml'),
} satisfies Record<string, LanguageInput>

export type Language = keyof typeof GRAMMARS

/** Other names for a grammar: fence labels and file extensions. */
const ALIASES: Partial<Record<Language, string>> = {
  c: 'h',
  cpp: 'c++ cc cxx hpp',
  csharp: 'cs c#',
  diff: 'patch',
  docker: 'dockerfile',
  elixir: 'ex exs',
  go: 'golang',
  graphql: 'gql',
  hcl: 'tf terraform',
  html: 'htm vue svelte',
  ini: 'env cfg properties',
  jsonc: 'json json5 jsonl',
  kotlin: 'kt kts',
  make: 'makefile mk',
  markdown: 'md mdx',
  powershell: 'ps1 pwsh',
  python: 'py',
  ruby: 'rb',
  rust: 'rs',
  shellscript: 'sh bash zsh shell console',
  tsx: 'js jsx mjs cjs javascript',
  typescript: 'ts mts cts',
  xml: 'svg',
  yaml: 'yml',
}

const isLanguage = (name: string): name is Language => Object.hasOwn(GRAMMARS, name)

/** The grammar for a fence label, an extension or a file name. */
export function languageOf(hint: string): Language | undefined {
  const name =
    hint
      .toLowerCase()
      .split(/[./\\]/)
      .at(-1) ?? ''
  return Object.keys(GRAMMARS)
    .filter(isLanguage)
    .find((language) => language === name || ALIASES[language]?.split(' ').includes(name))
}
