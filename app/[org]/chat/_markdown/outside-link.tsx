import type { ReactNode } from 'react';

/** The address as the browser would ask for it: a look-alike host in punycode, and hidden characters escaped. */
function targetOf(href: string | undefined): string | null {
  if (!href || !URL.canParse(href, location.origin)) return null;
  const url = new URL(href, location.origin);
  return ['http:', 'https:', 'mailto:'].includes(url.protocol) ? url.href : null;
}

/** A link that a model or server wrote. Its whole target is always in view, whatever its label says. */
export function OutsideLink({ href, children }: { href: string | undefined; children?: ReactNode }): ReactNode {
  const target = targetOf(href);
  if (!target) return children ?? href;
  const bare =
    children == null ||
    (typeof children === 'string' && [children, `${children}/`, `mailto:${children}`].includes(target));
  return (
    <>
      <a href={target} target="_blank" rel="noopener noreferrer nofollow" className="link wrap-anywhere">
        {bare ? (children ?? target) : children}
      </a>
      {!bare && (
        <>
          {' '}
          <bdi dir="ltr" className="text-[0.85em] font-normal text-muted wrap-anywhere">
            ({target})
          </bdi>
        </>
      )}
    </>
  );
}
