import { useAtomValue } from 'jotai'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { addonsAtom } from './atoms.ts'

const EXAMPLES = [
  { id: 'example.kubernetes', folder: 'kubernetes', name: 'Kubernetes', about: 'A card for one MCP tool' },
  { id: 'example.acme', folder: 'acme', name: 'Acme agent', about: 'An agent with a parser of its own' },
  { id: 'example.pi', folder: 'pi', name: 'Pi', about: 'An adapter for the pi coding agent' },
  {
    id: 'example.quiet-claude',
    folder: 'claude-override',
    name: 'Quiet Claude',
    about: 'Another parser for Claude Code',
  },
]

/** Those of the examples that come with Signalbox which are not installed. */
export function Examples({ onChoose }: { onChoose(folder: string): void }) {
  const addons = useAtomValue(addonsAtom)
  const offered = EXAMPLES.filter(({ id }) => !addons.some((addon) => addon.id === id))
  if (offered.length === 0) return null

  async function choose(folder: string): Promise<void> {
    const examples = await attempt(bridge.examplesFolder({}))
    if (examples.ok) onChoose(`${examples.value}/${folder}`)
  }

  return (
    <section className="stack" aria-label="Examples">
      <h2>Examples</h2>
      {offered.map(({ id, folder, name, about }) => (
        <div key={id} className="row">
          {name}
          <span className="grow ellipsis muted">{about}</span>
          <Button aria-label={`Add ${name}…`} onClick={() => choose(folder)}>
            Add…
          </Button>
        </div>
      ))}
    </section>
  )
}
