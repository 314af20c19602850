import { atom } from 'jotai'
import { bootedAppAtom } from '../app/atoms.ts'

/** An addon's parser for one agent type, as it is now. */
export interface ParserChoice {
  addon: string
  addonName: string
  agent: string
  version: string
}

export const parsersAtom = atom((get): ParserChoice[] =>
  (get(bootedAppAtom)?.addons ?? []).flatMap(({ id, name, parsers }) =>
    parsers.flatMap(({ type, version }) => (version ? [{ addon: id, addonName: name, agent: type, version }] : [])),
  ),
)

/** Why a parser was ended, by its version. An edit makes a new version, which gets a fresh try. */
export const endedParsersAtom = atom<ReadonlyMap<string, string>>(new Map())

/** A sentence for each addon whose parser is not in use because it failed. */
export const parserFailuresAtom = atom((get): ReadonlyMap<string, string> => {
  const ended = get(endedParsersAtom)
  const failed = get(parsersAtom).filter(({ version }) => ended.has(version))
  return new Map(
    failed.map(({ addon, agent, version }) => [addon, `Its parser for ${agent} was ended. ${ended.get(version)}`]),
  )
})
