#include "stream/packet.h"

#include <stdlib.h>
#include <string.h>

struct tts_node *tts_node_new(const struct tts_packet *packet)
{
    struct tts_node *node = malloc(sizeof *node + packet->size + 1);
    if (!node)
        return nullptr;
    node->packet = *packet;
    node->packet.data = node->data;
    if (packet->data)
        memcpy(node->data, packet->data, packet->size);
    ((char *)node->data)[packet->size] = '\0';
    return node;
}

static struct tts_node **end_link(struct tts_fifo *fifo)
{
    return fifo->first ? &fifo->last->next : &fifo->first;
}

void tts_fifo_put(struct tts_fifo *fifo, struct tts_node *node)
{
    node->next = nullptr;
    *end_link(fifo) = node;
    fifo->last = node;
    fifo->nbytes += sizeof *node + node->packet.size;
}

bool tts_fifo_add(struct tts_fifo *fifo, const struct tts_packet *packet)
{
    struct tts_node *node = tts_node_new(packet);
    if (node)
        tts_fifo_put(fifo, node);
    return node;
}

struct tts_node *tts_fifo_take(struct tts_fifo *fifo)
{
    struct tts_node *node = fifo->first;
    if (node) {
        fifo->first = node->next;
        fifo->nbytes -= sizeof *node + node->packet.size;
    }
    return node;
}

void tts_fifo_move(struct tts_fifo *to, struct tts_fifo *from)
{
    if (!from->first)
        return;
    *end_link(to) = from->first;
    to->last = from->last;
    to->nbytes += from->nbytes;
    *from = (struct tts_fifo){};
}

void tts_fifo_clear(struct tts_fifo *fifo)
{
    for (struct tts_node *node; (node = tts_fifo_take(fifo));)
        free(node);
}
