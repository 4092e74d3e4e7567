export { defineView, type Frame, type SurfaceLook, type ViewDefinition } from '../client/browser/view-definition.js';
