import { Popover } from '@base-ui/react/popover'
import { Info } from 'lucide-react'
import type { Choice } from './choose.ts'
import type { Events } from './events.ts'
import { Json } from './parts/json.tsx'
import type { Registration } from './registry.ts'

const TITLE = 'About this card'

function Name({ visualizer, origin }: Pick<Registration, 'visualizer' | 'origin'>) {
  return (
    <>
      <code>{visualizer.id}</code> <span className="muted">({origin})</span>
    </>
  )
}

/** Which visualizer drew a card, which did not and why, and from what. */
export function Explanation({ choice: { chosen, passedOver }, events }: { choice: Choice; events: Events }) {
  return (
    <Popover.Root>
      <Popover.Trigger className="button icon card-about" aria-label={TITLE} title={TITLE}>
        <Info />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner side="bottom" align="start" sideOffset={4} collisionPadding={12}>
          <Popover.Popup className="popup explanation stack" aria-label={TITLE}>
            <p>
              {chosen ? (
                <>
                  Drawn by <Name visualizer={chosen.visualizer} origin={chosen.origin} />
                </>
              ) : (
                'No visualizer drew this card.'
              )}
            </p>
            {passedOver.length > 0 && (
              <ul aria-label="Passed over">
                {passedOver.map(({ registration: { key, visualizer, origin }, reason }) => (
                  <li key={key}>
                    Passed over <Name visualizer={visualizer} origin={origin} />. {reason}
                  </li>
                ))}
              </ul>
            )}
            <Json label="Raw event" value={events} />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  )
}
