import { GitBranch, Laptop } from 'lucide-react'
import { memo } from 'react'
import type { Places } from '#core/project.ts'
import { type Choice, Picker } from '../../ui/picker.tsx'
import { makesWorktree, type Place } from './place.ts'

/** The most recently changed come first, and a menu with more is slow to open. */
const MAX_BRANCHES = 300

type PlaceChoice = Choice<string> & { place: Place }

const choiceFor = (place: Place, choice: Omit<Choice<string>, 'id'>) => ({
  ...choice,
  id: JSON.stringify(place),
  place,
})

function choicesIn({ folder, current, branches }: Places): PlaceChoice[] {
  const here = {
    name: current ? `This checkout, on ${current}` : 'This checkout',
    description: 'Works on your own files.',
  }
  const apart = { name: 'New worktree', description: 'Your checkout stays as it is until you merge.' }
  const others = branches.filter(({ name, checkedOutIn }) => name !== current && checkedOutIn !== folder)
  const open = others.flatMap(({ name, checkedOutIn }) =>
    checkedOutIn ? [choiceFor({ kind: 'workspace', folder: checkedOutIn }, { name, group: 'Open workspaces' })] : [],
  )
  const existing = others
    .filter(({ checkedOutIn }) => checkedOutIn === undefined)
    .slice(0, MAX_BRANCHES)
    .map(({ name }) =>
      choiceFor({ kind: 'branch', branch: name }, { name, group: 'An existing branch, in a new worktree' }),
    )
  return [choiceFor({ kind: 'checkout' }, here), choiceFor({ kind: 'new-worktree' }, apart), ...open, ...existing]
}

export function BasePicker({ places, base, onChange }: { places: Places; base: string; onChange(base: string): void }) {
  const choices = places.branches.slice(0, MAX_BRANCHES).map(({ name }) => ({ id: name, name }))
  return <Picker label="Base" lead="from" side="bottom" value={base} choices={choices} onChange={onChange} />
}

interface Props {
  places: Places
  place: Place
  onChange(place: Place): void
}

export const PlacePicker = memo(function PlacePicker({ places, place, onChange }: Props) {
  const choices = choicesIn(places)
  function choose(id: string): void {
    const chosen = choices.find((choice) => choice.id === id)
    if (chosen) onChange(chosen.place)
  }
  const icon = makesWorktree(place) || place.kind === 'workspace' ? <GitBranch /> : <Laptop />
  return (
    <Picker label="Place" icon={icon} side="bottom" value={JSON.stringify(place)} choices={choices} onChange={choose} />
  )
})
