import { Menu } from '@base-ui/react/menu'
import { Check, ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'

export interface Choice<Id> {
  id: Id
  name: string
  description?: string
}

interface Props<Id> {
  label: string
  value: Id
  choices: readonly Choice<Id>[]
  onChange(id: Id): void
}

interface MenuChoiceProps {
  value: string | number
  description?: string
  isChosen: boolean
  children: ReactNode
}

/** One of a `Menu.RadioGroup`'s choices. */
export function MenuChoice({ value, description, isChosen, children }: MenuChoiceProps) {
  return (
    <Menu.RadioItem value={value} className="menu-item" closeOnClick>
      <div className="grow">
        <div>{children}</div>
        {description && <div className="muted small">{description}</div>}
      </div>
      <Check visibility={isChosen ? 'visible' : 'hidden'} />
    </Menu.RadioItem>
  )
}

/** A quiet button that shows the current choice and opens the others. */
export function Picker<Id extends string>({ label, value, choices, onChange }: Props<Id>) {
  const current = choices.find(({ id }) => id === value)?.name ?? value
  return (
    <Menu.Root>
      <Menu.Trigger className="button quiet" aria-label={`${label}: ${current}`}>
        {current}
        <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal role="region" aria-label={`${label} menu`}>
        <Menu.Positioner side="top" align="start" sideOffset={6}>
          <Menu.Popup className="popup">
            <Menu.RadioGroup value={value} onValueChange={onChange}>
              {choices.map(({ id, name, description }) => (
                <MenuChoice key={id} value={id} description={description} isChosen={id === value}>
                  {name}
                </MenuChoice>
              ))}
            </Menu.RadioGroup>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  )
}
