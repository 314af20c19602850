import { Menu } from '@base-ui/react/menu'
import { Fragment, useEffect, useState } from 'react'
import { flushSync } from 'react-dom'
import { type MenuItem, menuGroupsAt } from './items.ts'

interface Opened {
  groups: MenuItem[][]
  anchor: { getBoundingClientRect(): DOMRect }
  /** What had the focus, and gets it back. */
  focused: Element | null
}

const RIGHT_BUTTON = 2

/** The menu key names only the element that has the focus. In a tree, that stands for its active row. */
function targetOf({ target, button }: MouseEvent): Element | undefined {
  if (!(target instanceof Element)) return undefined
  const activeRow = button === RIGHT_BUTTON ? null : target.getAttribute('aria-activedescendant')
  return (activeRow && target.role === 'tree' && document.getElementById(activeRow)) || target
}

/** The context menu of every file, field and selected text in the window. */
export function ContextMenu() {
  const [opened, setOpened] = useState<Opened>()

  useEffect(() => {
    function open(event: MouseEvent): void {
      const target = event.defaultPrevented ? undefined : targetOf(event)
      const groups = target ? menuGroupsAt(target) : []
      if (!target || groups.length === 0) return
      event.preventDefault()
      const place = target === event.target ? new DOMRect(event.clientX, event.clientY) : target.getBoundingClientRect()
      setOpened({ groups, anchor: { getBoundingClientRect: () => place }, focused: document.activeElement })
    }
    window.addEventListener('contextmenu', open)
    return () => window.removeEventListener('contextmenu', open)
  }, [])

  if (!opened) return null

  function close(): void {
    flushSync(() => setOpened(undefined))
    if (opened?.focused instanceof HTMLElement) opened.focused.focus({ preventScroll: true })
  }

  /** After the menu has given the focus back, so that the action can move it. */
  function choose({ run }: MenuItem): void {
    close()
    queueMicrotask(run)
  }

  return (
    <Menu.Root open onOpenChange={(isOpen) => isOpen || close()}>
      <Menu.Portal role="region" aria-label="Context menu">
        <Menu.Positioner className="context-menu" anchor={opened.anchor} side="bottom" align="start">
          <Menu.Popup className="popup" aria-label="Actions" finalFocus={false}>
            {opened.groups.map((items, index) => (
              <Fragment key={index}>
                {index > 0 && <Menu.Separator className="menu-separator" />}
                {items.map((item) => (
                  <Menu.Item key={item.name} className="menu-item" closeOnClick={false} onClick={() => choose(item)}>
                    {item.name}
                  </Menu.Item>
                ))}
              </Fragment>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  )
}
