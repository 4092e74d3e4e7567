import type { VNode } from 'preact';
import { useAnswer } from '../hooks.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Card } from '../ui/parts.js';

const LINKS = {
  player: {
    title: 'A phone as a controller',
    whose: 'players’',
    gives: 'It gives a controller, and no cameras or settings.',
    page: '/app/controller.html',
  },
  staff: {
    title: 'The staff page',
    whose: 'staff’s',
    gives: 'It chooses, starts and controls games. It shows no cameras, and cannot calibrate or install.',
    page: '/staff',
  },
};

/** The QR code of a link for phones. */
export function LinkCard({ holder }: { holder: keyof typeof LINKS }): VNode {
  const { answer } = useAnswer<{ isOnNetwork: boolean; playerQrSvg: string; staffQrSvg: string }>('access');
  const { title, whose, gives, page } = LINKS[holder];
  const renew = (): void =>
    ask({
      title: `Replace the ${whose} code?`,
      body: <p>Every phone that has used the present one is cut off, and must scan again.</p>,
      action: 'Replace',
      isDangerous: true,
      onConfirm: () => post('access/renew', { role: holder }),
    });
  return (
    <Card title={title}>
      {answer?.isOnNetwork ? (
        <div class="qr">
          <img
            src={`data:image/svg+xml,${encodeURIComponent(answer[`${holder}QrSvg`])}`}
            alt={`QR code of the ${whose} link`}
          />
          <p class="muted">Scan it on the room’s network. {gives}</p>
        </div>
      ) : (
        <p class="muted">
          Phones cannot reach this master. Start it with <code>--host 0.0.0.0</code>, and their QR code appears here.
        </p>
      )}
      <div class="pairs">
        <a class="button" href={page} target="_blank" rel="noopener">
          Open here
        </a>
        {answer?.isOnNetwork && (
          <Button needs="master" onPress={renew}>
            New code
          </Button>
        )}
      </div>
    </Card>
  );
}
