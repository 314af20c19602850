import { Menu } from '@base-ui/react/menu'
import { Check, ChevronDown } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'

export interface Choice<Id> {
  id: Id
  name: string
  /** What the button shows of the name, where room is short. */
  brief?: string
  description?: string
  /** The heading that it stands under. */
  group?: string
}

export interface PickerProps<Id> {
  label: string
  icon?: ReactNode
  /** A word before the current choice. */
  lead?: string
  /** Words after it. */
  note?: string
  side?: 'top' | 'bottom'
  className?: string
  value: Id
  choices: readonly Choice<Id>[]
  onChange(id: Id): void
  /** For a menu that something else opens too. */
  menu?: Pick<Menu.Root.Props, 'open' | 'onOpenChange'>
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
export function Picker<Id extends string>(props: PickerProps<Id>) {
  const { label, icon, lead, note, side = 'top', className = '', value, choices, onChange, menu } = props
  const chosen = choices.find(({ id }) => id === value)
  const current = chosen?.name ?? value
  const choice = lead ? `${lead} ${current}` : current
  const shown = note ? `${choice}, ${note}` : choice
  return (
    <Menu.Root {...menu}>
      <Menu.Trigger className={`button quiet picker ${className}`} aria-label={`${label}: ${shown}`}>
        {icon}
        <span className="ellipsis">{chosen?.brief ?? shown}</span>
        <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal role="region" aria-label={`${label} menu`}>
        <Menu.Positioner side={side} align="start" sideOffset={6}>
          <Menu.Popup className="popup">
            <Menu.RadioGroup value={value} onValueChange={onChange}>
              {choices.map(({ id, name, description, group }, index) => (
                <Fragment key={id}>
                  {group !== choices[index - 1]?.group && (
                    <div className="menu-heading muted small" role="presentation">
                      {group}
                    </div>
                  )}
                  <MenuChoice value={id} description={description} isChosen={id === value}>
                    {name}
                  </MenuChoice>
                </Fragment>
              ))}
            </Menu.RadioGroup>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  )
}
