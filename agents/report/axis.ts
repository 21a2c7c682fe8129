export { roundStep } from '../../env/evaluation/report/axis.js';
