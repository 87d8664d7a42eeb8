# shellcheck shell=bash
# shellcheck disable=SC2034 # the other modules read these variables
# Where and on what a run may be launched. Planning only reads from AWS.

# A new account's quota of spot vCPUs is too low for a 2xlarge, and the Free plan allows only the last.
readonly DEFAULT_TYPES=m7a.2xlarge,m7i.2xlarge,m6a.2xlarge,m6i.2xlarge,m5.2xlarge,m6a.xlarge,m6i.xlarge,m5.xlarge,m7i-flex.large
readonly DEFAULT_MAX_RUNTIME=$((24 * 3600))
readonly DEBIAN_ACCOUNT=136693071363
readonly GIB=$((1 << 30)) SYSTEM_DISK_GIB=16 LARGEST_DISK_GIB=16384

declare -A ARCHITECTURE_OF=() IMAGE_OF=() ZONE_OF=()

# Sets SUBNETS, ZONE_OF and VPC from --subnet-id, or else from the default network.
find_subnets() {
    local zone subnet vpc is_public
    local -a which=(--filters 'Name=default-for-az,Values=true')
    [[ -z $SUBNET_IDS ]] || IFS=, read -ra which <<<"--subnet-ids,$SUBNET_IDS"
    aws_must ec2 describe-subnets "${which[@]}" \
        --query 'Subnets[].[AvailabilityZone, SubnetId, VpcId, MapPublicIpOnLaunch]'
    SUBNETS=() VPC=''
    while read -r zone subnet vpc is_public; do
        [[ $is_public != False ]] ||
            warn "$subnet gives no public address, so its instances need a NAT gateway"
        [[ ${VPC:=$vpc} == "$vpc" ]] || die "--subnet-id names subnets of both $VPC and $vpc"
        SUBNETS+=("$subnet")
        ZONE_OF[$subnet]=$zone
    done < <(answer_rows | sort)
}

# Sets TYPES to those of the wanted types that the region has, and ARCHITECTURE_OF.
find_types() {
    local type architectures wanted=${INSTANCE_TYPES:-$DEFAULT_TYPES}
    # With --instance-types, one type that the region lacks would fail the call.
    aws_must ec2 describe-instance-types --filters "Name=instance-type,Values=$wanted" \
        --query "InstanceTypes[].[InstanceType, join(',', ProcessorInfo.SupportedArchitectures)]"
    while read -r type architectures; do
        case ,$architectures, in
        *,x86_64,*) ARCHITECTURE_OF[$type]=amd64 ;;
        *,arm64,*) ARCHITECTURE_OF[$type]=arm64 ;;
        esac
    done < <(answer_rows)
    TYPES=()
    for type in ${wanted//,/ }; do
        if [[ -n ${ARCHITECTURE_OF[$type]-} ]]; then
            TYPES+=("$type")
        elif [[ -n $INSTANCE_TYPES ]]; then
            warn "$REGION has no instance type $type that runs Debian"
        fi
    done
    ((${#TYPES[@]})) || die "give an --instance-type that $REGION offers"
}

find_debian_image() {
    local architecture=$1
    if ! aws_try ssm get-parameter --name "/aws/service/debian/release/12/latest/$architecture" \
        --query Parameter.Value; then
        aws_must ec2 describe-images --owners "$DEBIAN_ACCOUNT" \
            --filters "Name=name,Values=debian-12-$architecture-*" Name=state,Values=available \
            --query 'Images[].[CreationDate, ImageId]'
        ANSWER=$(answer_rows | sort | tail -n 1 | cut -f 2)
    fi
    [[ -n $ANSWER ]] || die "$REGION has no Debian 12 image for $architecture; give --image-id"
    IMAGE_OF[$architecture]=$ANSWER
}

# Sets IMAGE_OF each architecture, and ROOT_DEVICE. Under any other name than the image's own, the
# disk would be a second one.
find_images() {
    local type architecture
    ROOT_DEVICE=/dev/xvda
    if [[ -n $IMAGE_ID ]]; then
        IMAGE_OF=([amd64]=$IMAGE_ID [arm64]=$IMAGE_ID)
        # What is wrong with the image, the launch will say.
        aws_try ec2 describe-images --image-ids "$IMAGE_ID" --query 'Images[].[RootDeviceName]' || :
        [[ $ANSWER != /dev/* ]] || ROOT_DEVICE=$ANSWER
    fi
    for type in "${TYPES[@]}"; do
        architecture=${ARCHITECTURE_OF[$type]}
        [[ -n ${IMAGE_OF[$architecture]-} ]] || find_debian_image "$architecture"
    done
}

size_disk() {
    local bytes=${DISK_BYTES:-$((SYSTEM_DISK_GIB * GIB + $(record_number "$DESCRIPTION" disk_bytes)))}
    DISK_GIB=$(((bytes + GIB - 1) / GIB))
    if ((DISK_GIB > LARGEST_DISK_GIB)); then
        warn "the job may need $DISK_GIB GiB of disk, and gets the largest, $LARGEST_DISK_GIB GiB"
        DISK_GIB=$LARGEST_DISK_GIB
    fi
}

make_plan() {
    : "${MAX_RUNTIME:=$DEFAULT_MAX_RUNTIME}"
    size_disk
    find_subnets
    ((${#SUBNETS[@]})) || die "$REGION has no default network; give --subnet-id, or make one" \
        "with 'aws ec2 create-default-vpc'"
    find_types
    find_images
}

print_job_plan() {
    local -a arguments
    record_list "$DESCRIPTION" argument arguments
    printf '%-13s%s\n' run: "$RUN" region: "$REGION" \
        input: "$(record_number "$DESCRIPTION" input_bytes) bytes" \
        job: "orchestrate.sh $(record_text "$DESCRIPTION" job) ${arguments[*]@Q}"
}

print_launch_plan() {
    local type subnet market='one-time spot'
    ! $ON_DEMAND || market=on-demand
    printf '%-13s%s\n' market: "$market" disk: "$DISK_GIB GiB gp3" \
        max-runtime: "$MAX_RUNTIME s" role: "$(role_name)"
    for type in "${TYPES[@]}"; do
        printf '%-13s%s\n' type: \
            "$type, Debian 12 ${ARCHITECTURE_OF[$type]} (${IMAGE_OF[${ARCHITECTURE_OF[$type]}]})"
    done
    for subnet in "${SUBNETS[@]}"; do
        printf '%-13s%s\n' zone: "${ZONE_OF[$subnet]} ($subnet)"
    done
}
