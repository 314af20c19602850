import { Menu } from '@base-ui/react/menu'
import { ChevronDown } from 'lucide-react'
import type { MouseEvent } from 'react'
import { chooseFrom, describeGrant, type Grant, type Offer } from '#core/policy/rules.ts'
import { Button } from '../../ui/button.tsx'
import { MenuChoice } from '../../ui/picker.tsx'
import { reveal } from '../../ui/reveal.tsx'

interface Props {
  offer: Offer
  /** The position of the user's choice for each rule. */
  widen: number[]
  onWiden(widen: number[]): void
  onClick(event: MouseEvent): void
}

const explain = (grant: Grant) =>
  grant.kind === 'command' && grant.wide ? 'Whatever follows these words' : 'The narrowest rule for this command'

/** A button that names the rules that it would keep, and a menu of wider ones. Choosing one keeps nothing yet. */
export function AlwaysAllow({ offer, widen, onWiden, onClick }: Props) {
  const rules = chooseFrom(offer, widen)?.map(describeGrant).join(', ') ?? ''
  const positions = offer.map((_, index) => widen[index] ?? 0)
  return (
    <div className="always">
      <Button title={rules} data-answer="always" onClick={onClick}>
        Always allow <code className="ellipsis">{reveal(rules)}</code> here
      </Button>
      {offer.some((choices) => choices.length > 1) && (
        <Menu.Root>
          <Menu.Trigger className="button widen" aria-label="Widen the rule" title="Widen the rule">
            <ChevronDown />
          </Menu.Trigger>
          <Menu.Portal role="region" aria-label="Rules to choose from">
            <Menu.Positioner side="top" align="end" sideOffset={6}>
              <Menu.Popup className="popup rule-choices">
                {offer.map((choices, index) => (
                  <Menu.RadioGroup
                    key={JSON.stringify(choices)}
                    value={positions[index]}
                    onValueChange={(position: number) => onWiden(positions.with(index, position))}
                  >
                    {choices.map((grant, position) => (
                      <MenuChoice
                        key={describeGrant(grant)}
                        value={position}
                        description={explain(grant)}
                        isChosen={position === positions[index]}
                      >
                        <code>{reveal(describeGrant(grant))}</code>
                      </MenuChoice>
                    ))}
                  </Menu.RadioGroup>
                ))}
              </Menu.Popup>
            </Menu.Positioner>
          </Menu.Portal>
        </Menu.Root>
      )}
    </div>
  )
}
