import { atom } from 'jotai'
import { bootedAppAtom } from '../state/app.ts'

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

/** The first mistake of a parser that is still in use, by its version. */
export const mistakesAtom = atom<ReadonlyMap<string, string>>(new Map())

/** A sentence for each parser that has failed, or lost a line. */
export const parserErrorsAtom = atom((get) =>
  get(parsersAtom).flatMap(({ addon, agent, version }) => {
    const ended = get(endedParsersAtom).get(version)
    if (ended !== undefined) return [{ addon, error: `Its parser for ${agent} was ended. ${ended}` }]
    const mistake = get(mistakesAtom).get(version)
    return mistake ? [{ addon, error: `Its parser for ${agent} left output unparsed. ${mistake}` }] : []
  }),
)
