// What an experience's view gets when it imports "three".
export * from 'three';
