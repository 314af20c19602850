import { useAtomValue } from 'jotai'
import { Fragment, type ReactNode } from 'react'
import type { AddonInfo } from '#core/addons/addon.ts'
import { appAtom } from '../../state/app.ts'
import type { Visualizer } from '../../visualizers/define.ts'
import { BUILT_INS } from '../../visualizers/index.ts'

const PROTOCOLS = { lines: 'lines of text', acp: 'ACP', adapter: 'an adapter of its own', terminal: 'a terminal' }

const kindsOf = ({ actionKinds = [], observationKinds = [] }: Visualizer) => [...actionKinds, ...observationKinds]

function describeCard(card: Visualizer): string {
  const kinds = kindsOf(card)
  const rivals = BUILT_INS.filter((builtIn) => kindsOf(builtIn).some((kind) => kinds.includes(kind)))
  if (rivals.length === 0) return `draws ${kinds.join(', ')}`
  const names = rivals.map(({ id }) => id).join(', ')
  if ((card.priority ?? 0) < 0) return `comes after the built-in ${names}`
  return `overrides the built-in ${names}${card.matches ? ' for the steps it matches' : ''}`
}

type Line = [label: string, subject: ReactNode, note: string]

/** What an addon adds and overrides. Its cards are known only once its code has run. */
export function Contributions({ addon, cards = [] }: { addon: AddonInfo; cards?: Visualizer[] }) {
  const { agents } = useAtomValue(appAtom)
  const nameOf = (type: string) =>
    addon.agents.find((own) => own.type === type)?.name ?? agents.find(({ id }) => id === type)?.name ?? type
  const lines = [
    ...cards.map((card): Line => ['Card', <code key="id">{card.id}</code>, describeCard(card)]),
    ...(addon.trusted && cards.length === 0 ? [['Cards', 'Code that runs in this window', ''] satisfies Line] : []),
    ...addon.agents.map(
      ({ type, name, protocol, replaces }): Line => [
        'Agent',
        name,
        `${type}, over ${PROTOCOLS[protocol]}${replaces ? `, in place of the built-in ${replaces}` : ''}`,
      ],
    ),
    ...addon.parsers.map(
      ({ type, overrides }): Line => [
        'Parser',
        nameOf(type),
        overrides ? 'overrides its own, in a sandbox' : 'in a sandbox',
      ],
    ),
    ...(addon.unassigned ? [['Parser', 'For an agent of your choice', 'in a sandbox'] satisfies Line] : []),
  ]
  if (lines.length === 0) return addon.errors.length === 0 && <p className="muted">It adds nothing yet.</p>
  return (
    <dl className="contributions">
      {lines.map(([label, subject, note], index) => (
        <Fragment key={index}>
          <dt className="muted">{label}</dt>
          <dd>
            {subject} <span className="muted">{note}</span>
          </dd>
        </Fragment>
      ))}
    </dl>
  )
}
