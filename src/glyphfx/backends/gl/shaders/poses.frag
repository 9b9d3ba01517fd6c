// Each texel of a `PosedQuad` goes to a layer of the target.

flat in ivec4 layers[POSE_LAYERS];

layout(location = 0) out ivec4 results[POSE_LAYERS];

void main() {
    results = layers;
}
