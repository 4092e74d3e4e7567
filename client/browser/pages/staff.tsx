// The page with which a venue's staff run the room, on a phone or a tablet.
import { render } from 'preact';
import { followRoom, StaffPage } from '../staff/staff-page.js';

render(<StaffPage />, document.body);
void followRoom();
