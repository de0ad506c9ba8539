import '@fontsource-variable/inter/wght.css';
import './globals.css';
import type { Metadata, Viewport } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { Toaster } from './_components/toast';

export const metadata: Metadata = {
  icons: '/icon.svg',
  robots: { index: false },
};

export const viewport: Viewport = { interactiveWidget: 'resizes-content' };

// Reading a cookie renders every page on request, which the Content-Security-Policy's nonce needs too.
export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = (await cookies()).get('theme')?.value;
  return (
    <html lang="en-GB" data-theme={theme}>
      <body>
        {children}
        <Toaster />
      </body>
    </html>
  );
}
